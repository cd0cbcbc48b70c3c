/** A request as the model gets it, in no API's terms. */
export interface ModelRequest {
  /** `side` is a request that offers no tools, such as the one for a title. */
  kind: 'turn' | 'compaction' | 'subagent' | 'side';
  model: string;
  /** Every text in the conversation, tool results included. */
  text: string;
  /** The texts that the client says came from a hook. */
  injected: string[];
  /** What the tools have answered, oldest first. */
  results: string[];
}

/** One reply: words, or a tool call. `tokens` is the context size that it reports. */
export type Reply = { tokens?: number } & ({ text: string } | { tool: string; input: object | string });
export type Step = string | Reply | ((request: ModelRequest) => Reply);

/** Stands in for the model: it replies from a script, and keeps what it was asked. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** The coming replies to each kind of request. One that is not scripted says nothing of the work. */
  readonly script: Record<ModelRequest['kind'], Step[]> = { turn: [], compaction: [], subagent: [], side: [] };

  /** For an API that does not mark a subagent's requests. */
  isSubagents: (request: ModelRequest) => boolean = () => false;

  answer(asked: ModelRequest): Reply {
    const request: ModelRequest =
      asked.kind === 'turn' && this.isSubagents(asked) ? { ...asked, kind: 'subagent' } : asked;
    this.requests.push(request);
    const step = this.script[request.kind].shift() ?? 'Done.';
    if (typeof step === 'function') return step(request);
    return typeof step === 'string' ? { text: step } : step;
  }

  /** Plays `steps` while `action` runs, and gives the requests of that time. */
  async during(steps: Step[], action: () => Promise<unknown>): Promise<Exchange> {
    const seen = this.requests.length;
    const { turn } = this.script;
    turn.push(...steps);
    await action();
    if (turn.length) throw new Error(`The client never asked for ${turn.length} of the scripted replies.`);
    return new Exchange(this.requests.slice(seen));
  }
}

export class Exchange {
  constructor(readonly requests: ModelRequest[]) {}

  get first(): ModelRequest {
    return this.at(0);
  }

  get last(): ModelRequest {
    return this.at(-1);
  }

  private at(index: number): ModelRequest {
    const request = this.requests.filter(({ kind }) => kind !== 'side').at(index);
    if (!request) throw new Error('The model was not asked.');
    return request;
  }
}
