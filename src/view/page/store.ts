import type { PageData } from '../data.ts';

export const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
