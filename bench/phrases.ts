// Frames for generated sessions. Each `#` takes a fresh name, so that no sentence repeats.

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
