import type { SessionEvent } from '../../journal/events.ts';
import { taskStatus } from '../tool-calls.ts';

const STRING = /'(?:[^']|'')*'/g;

/** Copilot's model keeps its task list in SQL. Plain inserts, and changes by id, are read; nothing is run. */
export function todoEvents(query: string, at: number): SessionEvent[] {
  // With its strings set aside, a statement can be split at any punctuation.
  const strings: string[] = [];
  const bare = query.replace(STRING, (text) => `'${strings.push(text.slice(1, -1).replaceAll("''", "'")) - 1}'`);
  const textIn = (word = ''): string | undefined => strings[Number(/'(\d+)'/.exec(word)?.[1])];
  return bare.split(';').flatMap((statement): SessionEvent[] => {
    const [, names, rows] = /\binto\s+todos\s*\(([^)]*)\)\s*values(.*)/is.exec(statement) ?? [];
    if (names && rows) {
      const columns = names.split(',').map((name) => name.trim().toLowerCase());
      return (rows.match(/\([^()]*\)/g) ?? []).flatMap((row): SessionEvent[] => {
        const [id, text, status] = ['id', 'title', 'status'].map((key) => textIn(row.split(',')[columns.indexOf(key)]));
        if (!id || !text) return [];
        return [
          { type: 'call', at, id: `todo ${id}`, tool: 'task', text },
          { type: 'result', at, id: `todo ${id}`, outcome: 'ok', task: id },
          { type: 'task', at, id, status: taskStatus(status) },
        ];
      });
    }
    const [change = '', condition = ''] = statement.split(/\bwhere\s+id\s*(?:=|in\b)/i);
    const word = textIn(/^\s*update\s+todos\s.*?\bstatus\s*=\s*('\d+')/is.exec(change)?.[1]);
    const status = /^\s*delete\s+from\s+todos\b/i.test(change) ? 'deleted' : word && taskStatus(word);
    const ids = /^\s*(?:'\d+'|\([^()]*\))/.exec(condition)?.[0].split(',') ?? [];
    return status ? ids.map((id) => ({ type: 'task', at, id: textIn(id) ?? '', status })) : [];
  });
}
