import { withoutFences } from '../text/sentences.ts';

export const BRIEFING_TITLE = '# Session briefing';

/** A briefing ends with the paragraph under its rule. The prompt that starts a handoff has no end of its own. */
const OWN_TEXT = /^# Session (?:briefing\b[\s\S]*?^---(?:\n.+)*|(?:briefing|handoff)\b[\s\S]*)/gm;

/** A message without any briefing or handoff in it. Pasted back, those are no new words of anybody's. */
export const withoutOwnText = (message: string): string => message.replace(OWN_TEXT, '').trim();

/** A message without what its structure shows to be pasted: fenced blocks, and what the host marked. */
export const withoutPastes = (message: string): string =>
  withoutFences(message.replace(/<pasted_content>[\s\S]*?(?:<\/pasted_content>|$)/g, '')).trim();
