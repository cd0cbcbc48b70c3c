import { fileURLToPath } from 'node:url';
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Effect } from '../commands/define.ts';
import { Failure, messageOf } from '../errors.ts';
import { orElse } from '../system/files.ts';
import type { CommandContext } from '../work/caller.ts';
import { contextForPath, contextForWorkspace, firstProjectContext, withClientSession } from './workspaces.ts';

const EFFECTS = {
  reads: { readOnlyHint: true, destructiveHint: false, idempotentHint: true },
  adds: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
  erases: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
};

export const filled = z.string().trim().min(1).max(4000);
export const list = z.array(z.string().max(4000)).max(100);

export const page = z.int().min(1).optional().describe('Default: the first.');

export const where = {
  project_path: z.string().optional().describe("The project's absolute path. Default: the client's workspace."),
  workspace: z.string().max(200).optional().describe('A project name, or any name for work that has no folder.'),
};

export interface Where {
  project_path?: string;
  workspace?: string;
}

export interface ClientContext extends CommandContext {
  /** This server's open session in each project, and how many checkpoints it has had. */
  open: Map<string, { id: string; checkpoints: number }>;
}

/** Registers tools, and finds the project that a call is about. */
export class Toolbox {
  private readonly open: ClientContext['open'] = new Map();

  constructor(
    private readonly server: McpServer,
    private readonly root: string | undefined,
    /** What ends a briefing: how to save with these tools. */
    private readonly footer: string,
  ) {}

  /** A result that is text goes as it is, and anything else as indented JSON. */
  add<S extends z.ZodRawShape>(
    name: string,
    effect: Effect,
    description: string,
    shape: S,
    run: (args: z.infer<z.ZodObject<S>>) => unknown,
  ): void {
    const inputSchema = z.object(shape);
    const schema: z.ZodType = inputSchema;
    this.server.registerTool(
      name,
      { description, inputSchema: schema, annotations: { ...EFFECTS[effect], openWorldHint: false } },
      async (args) => {
        try {
          const result = await run(inputSchema.parse(args));
          return {
            content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result, null, 2) }],
          };
        } catch (error) {
          return { content: [{ type: 'text', text: JSON.stringify({ error: messageOf(error) }) }], isError: true };
        }
      },
    );
  }

  private async clientRoots(): Promise<string[]> {
    const { server } = this.server;
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: 2000 }).catch(() => ({ roots: [] }));
    // A root may be no path on this system, as one on another host is not.
    return roots.flatMap(({ uri }) => orElse(() => [fileURLToPath(uri)], []));
  }

  /** The project that the client is working in, if it is in one. */
  async current(): Promise<ClientContext | undefined> {
    const context =
      firstProjectContext([this.root, process.env.SESSION_CONTINUITY_ROOT]) ??
      firstProjectContext([...(await this.clientRoots()), process.cwd()]);
    return context && this.forClient(context);
  }

  readonly forClient = (context: CommandContext): ClientContext => ({
    ...withClientSession(context),
    footer: this.footer,
    open: this.open,
  });

  async context({ project_path: path, workspace }: Where): Promise<ClientContext> {
    const current = await this.current();
    if (path) return this.forClient(contextForPath(path, current));
    if (workspace) return this.forClient(contextForWorkspace(workspace, current));
    if (current) return current;
    throw new Failure('This client is not in a project. Give project_path, or a workspace name.');
  }
}
