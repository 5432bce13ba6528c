import { test as base, expect } from 'vitest'
import { TestLab } from '../lab/lab'

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- vitest requires the pattern
  async lab({}, use) {
    const lab = await new TestLab().serve()
    await use(lab)
    await lab.close()
    // Anything more on standard error is a fault that no caller saw.
    expect(lab.serverLog).toMatch(/^Labyard is serving [^\n]*\n$/)
  },
})

export const refusal = (code, field) => ({ problem: field ? { code, field } : { code } })
