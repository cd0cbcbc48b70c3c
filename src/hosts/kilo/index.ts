import { likeOpenCode } from '../opencode/index.ts';

export const kilo = likeOpenCode('kilo', 'Kilo', '7.7.2');
