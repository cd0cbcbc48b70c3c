import type { Project } from './project.ts';

// It lies in the user's folder, because a start must create nothing in the project.
const NAME = 'last-briefing.md';

export const writeLastBriefing = (project: Project, text: string): void => project.own.writeText(NAME, text);
export const readLastBriefing = (project: Project): string | undefined => project.own.readText(NAME);
