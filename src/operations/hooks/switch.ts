export const isSwitchedOff = (env: Record<string, unknown> = process.env): boolean =>
  /^(?:off|0|false)$/i.test(String(env.SESSION_CONTINUITY));
