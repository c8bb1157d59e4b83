// These stand alone so that the command line can find the token without loading the gateway.

export const DEFAULT_DATA_FOLDER = "./battleship-data";
export const ADMIN_TOKEN_FILE = "admin-token";
