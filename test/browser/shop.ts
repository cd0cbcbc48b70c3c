import { DAY, HOUR } from '../../src/text/time.ts';
import { Agent } from '../support/agent.ts';
import { Sandbox, succeeded } from '../support/sandbox.ts';

const SPEC = `# Refunds
## Status: IN_PROGRESS
## Implementation Plan
- [x] Round refunds like charges
- [x] Share \`roundMinor\`
- [ ] Cover partial refunds
- [ ] Backfill last month's refunds
`;

const COUPONS = `Coupons now apply **before tax**, so the receipt adds up.

| Cart | Coupon | Total |
|---|---|---|
| 100.00 | 10% | 108.90 |
| 20.00 | 25.00 off | 0.00 |

\`\`\`ts
const total = withTax(Math.max(0, subtotal - discount));
\`\`\`

Still to do: expired coupons.`;

/** A made-up project, whose latest session was killed in its third turn. The README's picture and sample show it. */
export async function madeUpShop(): Promise<Sandbox> {
  const box = new Sandbox({ files: { '.claude/specs/refunds.md': SPEC } });
  const session = (ago: number): Agent => {
    const agent = new Agent(box, { at: ago ? Date.now() - ago : undefined });
    agent.start();
    return agent;
  };

  const receipts = session(6 * DAY).prompt(
    'Receipts show the date in UTC. Use the time zone of the shop, and open the PR as a draft.',
  );
  receipts.edit('src/receipt.ts').passes('pnpm test').reply("Receipts now use the shop's time zone.").stop().exit();
  box.commit("Print receipts in the shop's time zone");

  box.git('checkout', '-qb', 'coupon-codes');
  const coupons = session(2 * DAY + HOUR).prompt('Add coupon codes to the checkout.');
  coupons.remark('I will start with the totals.').edit('src/coupons.ts').edit('src/cart.ts');
  coupons.fails('pnpm test', 'FAIL test/cart.test.ts\nAssertionError: expected -500 to equal 0').edit('src/cart.ts');
  coupons.passes('pnpm test').reply(COUPONS).stop();
  coupons.prompt('Good. Never let two coupons stack.').reply('A second coupon now replaces the first.').stop();
  coupons.sc(
    'save',
    '--next',
    'Refuse expired coupons',
    '--dead-end',
    'Discounting after tax: the receipt did not add up',
  );
  coupons.exit();
  box.commit('Add coupon codes');

  // An agent would write this answer.
  const add = [{ rule: 'Open pull requests as drafts', quote: 'open the PR as a draft' }];
  box.sc('learn', '--request');
  succeeded(box.attempt(['learn', '--answer'], { input: JSON.stringify({ add }) }));
  box.sc('remember', 'Use pnpm, never npm', '--scope', 'user');
  box.sc('decide', 'Store money as integer cents', '--why', 'floats drift');
  box.git('checkout', '-qb', 'refund-rounding', 'main');
  const refunds = session(0).prompt('Refunds come out one cent off. Make them round like charges.');
  refunds
    .edit('src/rounding.ts')
    .passes('pnpm test')
    .reply('Charges round half to even, and refunds did not. Both now use `roundMinor`.')
    .stop();
  refunds.prompt('Leave vendor/legacy-billing alone, another team owns it.').reply('Understood.').stop();
  refunds.prompt('Now cover partial refunds too.').edit('src/partial.ts');
  refunds.fails('pnpm test', 'FAIL test/refunds.test.ts\nAssertionError: expected -1251 to equal -1250');
  refunds.remark('The sign is lost before rounding. The fix needs the new column first.');
  refunds.call('Bash', { command: 'pnpm db:migrate' });
  await refunds.crash();
  return box;
}
