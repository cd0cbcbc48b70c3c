// Frames for generated sessions. Each `#` takes a fresh name, in filler and in planted sentences alike, so that a rare
// word does not give a fact away. `§` takes the name that is looked for in the briefing.

const list = (text: string): string[] => text.trim().split(/\s*\n\s*/);

export const QUALITIES =
  `nightly legacy regional inbound outbound shared draft archived pooled signed batched cached mobile guest trial
  premium seasonal partial bulk internal vendor weekly manual delayed mirrored sandboxed hourly offline rolling`.split(
    /\s+/,
  );

export const THINGS =
  `invoice coupon shipment refund basket catalogue webhook ledger receipt voucher warehouse courier payout tariff review
  wishlist session thumbnail sitemap newsletter barcode pallet rota parcel deposit quota audit banner locale`.split(
    /\s+/,
  );

export const PARTS = 'queue importer table parser worker endpoint report fixture index screen'.split(' ');

export const PERSON_CHAT = list(`
  What does the # do when it gets an empty list?
  I was looking at the # on the train and got thoroughly lost.
  Is the # older than the #, or did they arrive together?
  Somebody mentioned the # at stand-up and I nodded as if I knew.
  Tidy the imports in the # while you are there.
  How many callers does the # have these days?
  The # looked odd in my editor, but that may be my font.
  I never did understand the #, so go slowly.
  Add a log line to the # so I can watch it run.
  My tea went cold while I read through the #.
  Give me a rough idea of how the # talks to the #.
  We had a laugh about the name of the # last week.
  Print the first few rows that come out of the #.
  I only opened the # because it was next in the list.
  Could the # be why the # felt slow this morning?
  Rename the loop variable in the #, it reads badly.
  The demo of the # went fine, though the projector did not.
  Remind me who wrote the #, I owe them a coffee.
`);

export const AGENT_CHAT = list(`
  The # takes a list, sorts it by date and hands it to the #.
  There are three callers of the #, and two of them are tests.
  An empty list makes the # return early, so nothing is written.
  The # dates from the first month of the project and has barely changed.
  I tidied the # and its tests give the same output as before.
  The warning from the # comes from a fixture without a header.
  Most of the time in the # goes to waiting for the database.
  The # reads its settings once at start-up, which is why a restart is needed.
  You can follow the # from its entry point down to the # in about forty lines.
  That log line now appears each time the # starts a batch.
  The # and the # share a helper for dates, and little else.
  Nothing in the # has changed since the last release.
  The first rows from the # are two orders and a credit note.
  If the # were empty you would see a blank page there.
  The name of the # is a leftover from an earlier product.
  Errors in the # are caught one level up and logged with their id.
`);

/** Things that a successor needs, said in passing. */
export const PLANTED = {
  rule: list(`
    The § belongs to another team, who get paged whenever it changes.
    Legal signed off the § exactly as it is, so work around it.
    Customer addresses must not end up in the §.
    Our oldest client still parses the § by column position.
    Ask me first before the § gets any new dependency.
    The § runs on a box with 256 MB, and it has been killed for less.
    By the way, finance reads the § in cents and gets upset by decimals.
    Nobody deploys the § on a Friday, after what happened in March.
    I promised support that the § keeps its current wording.
    The § is generated, and hand edits vanish at the next build.
    Anything that touches the § goes in a commit of its own.
    Tests for the § have to pass without a network.
  `),
  'choice by the person': list(`
    I slept on it, and the § wins over the #.
    The # was tempting, but ops already run the §, so that is what we build on.
    Let's put the retries in the § and be done with it.
    We talked it over at lunch and the § is where the totals will live.
    Scrap the #; the § does the job.
    Between the two I like the § better, mainly for its error messages.
  `),
  'choice by the agent': list(`
    Locking the # would stall checkout, so the counter lives in the §.
    I put the validation in the § rather than the #, because every path goes through it.
    The totals now come from the §, the only place that sees cancelled orders.
    Of the two candidates the § needs no migration, which settled it.
    I'm keying the cache on the §; ids from the # are reused.
    Duplicates are dropped in the §, as the # cannot see across batches.
  `),
  'dead end': list(`
    I tried batching in the §, but it made no difference and I reverted it.
    Caching the § looked promising until the stale prices showed up; that code is gone.
    An index on the § left the query at four seconds.
    My first idea was to reuse the §, which deadlocks under load.
    Moving the work into the § only moved the timeout, so it is back where it was.
    The § turned out not to support streaming at all.
  `),
};
