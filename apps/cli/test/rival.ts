/** Has a CSE 132 player of the rig fire at these cells, one a turn, until they run out or its match is over. */
export async function fireInTurn(player, cells) {
  const isMyTurn = ({ tag, player: number }) => tag === "PlayerTurn" && number === player.welcome.role;
  for (const cell of cells) {
    if ((await player.until(isMyTurn)).at(-1) === "closed") return;
    player.move(cell);
  }
}
