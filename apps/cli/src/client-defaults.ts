/** The timeout is above the two turns for which a gateway can hold a shot: one for an opponent, one for theirs. */
export const CLIENT_DEFAULTS = { fire: "both", opponentBoard: "opponent_board.txt", timeout: 660 } as const;
