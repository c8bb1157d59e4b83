/**
 * A gateway may hold a shot for 300 s until an opponent comes and 300 s more for their turn, so the timeout is
 * longer.
 */
export const CLIENT_DEFAULTS = { fire: "both", opponentBoard: "opponent_board.txt", timeout: 660 } as const;
