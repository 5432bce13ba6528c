import { expect, test } from 'vitest'
import { arrivals, packedByLabyard, percentAllocated, readTrace } from '../../lab/packing'

test('more of a production cluster’s GPUs are allocated than by the best published policy', () => {
  const trace = readTrace()
  const percent = percentAllocated(trace.nodes, packedByLabyard(trace.nodes, arrivals(trace, 1)))
  expect(percent).toBeGreaterThan(95.4)
  expect(percent).toBeLessThan(100)
}, 120_000)
