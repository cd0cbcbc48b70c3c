import { join } from 'node:path';
import { userFolder } from '../system/user-folders.ts';

/** It has a file for each session that shows a status line. One that is missing is made again when it is next shown. */
export const statusLinesFolder = (): string => join(userFolder(), 'status-lines');
