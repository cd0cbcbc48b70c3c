export const isSwitchedOff = (env: Record<string, unknown> = process.env): boolean =>
  ['off', '0', 'false'].includes(String(env.SESSION_CONTINUITY).toLowerCase());
