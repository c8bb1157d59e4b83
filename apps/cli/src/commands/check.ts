export function runCheck(..._: unknown[]): void {}
