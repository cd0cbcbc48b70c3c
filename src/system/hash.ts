/** Loaded on use: few hooks need a hash, and the module takes milliseconds. */
export const sha256 = (content: string | Buffer): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(content).digest('hex');
