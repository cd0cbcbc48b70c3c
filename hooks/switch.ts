export const isSwitchedOff = (): boolean => /^(?:off|0|false)$/i.test(process.env.SESSION_CONTINUITY ?? '');
