/** Names the game in each answer of a door, whose port may serve one game after another. */
export const GAME_HEADER = "Game";
