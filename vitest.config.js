import { defineConfig } from 'vitest/config'

const WHOLE_MACHINE = 'test/integration/whole-machine.test.ts'
const onMachines = {
  testTimeout: 120_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
}

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'integration',
          include: ['test/integration/**/*.test.ts'],
          exclude: [WHOLE_MACHINE],
          ...onMachines,
        },
      },
      { test: { name: 'whole-machine', include: [WHOLE_MACHINE], ...onMachines } },
      {
        test: {
          name: 'vm',
          include: ['test/vm/**/*.test.ts'],
          globalSetup: 'test/vm/image.ts',
          // An emulated machine keeps two cores busy.
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 90_000, interval: 200 } },
        },
      },
    ],
    // The integration tests mostly wait for readings.
    maxWorkers: 3,
  },
})
