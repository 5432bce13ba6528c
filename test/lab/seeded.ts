/** Options for fast-check, which `SEED` and `RUNS` vary. */
export const seeded = (runs) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? runs),
  endOnFailure: true,
})
