/** In the data folder. It stands alone so that the command line can read it without loading the gateway. */
export const ADMIN_TOKEN_FILE = "admin-token";
