// What only the MCP server needs is a bundle of its own, so that other commands need not load it.
export { McpServer } from '@modelcontextprotocol/server';
export { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

import * as z from 'zod';

export const [array, boolean, int, number, object, string, unknown] = [
  z.array,
  z.boolean,
  z.int,
  z.number,
  z.object,
  z.string,
  z.unknown,
];
const oneOf = z.enum;

export { oneOf as enum };
