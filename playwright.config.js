import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/e2e',
  workers: 1,
  timeout: 120_000,
  use: { actionTimeout: 30_000 },
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
})
