import { gate } from '../lab/lab'
import { button, expect, field, headerState, picture, submitFromForm, test } from './fixtures'

const rowOf = (page, text) => page.getByRole('log').getByText(text, { exact: true })
const numbersIn = async (log) => (await log.textContent()).trim().split('\n').map(Number)

/** The least contrast between any coloured text and what lies behind it, as WCAG reckons it. */
function leastContrast(log) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  function luminance(...layers) {
    for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1)
    const levels = [...canvas.getImageData(0, 0, 1, 1).data].map(
      (level) => ((level / 255 + 0.055) / 1.055) ** 2.4,
    )
    return 0.2126 * levels[0] + 0.7152 * levels[1] + 0.0722 * levels[2] + 0.05
  }
  const contrasts = [...log.querySelectorAll('span')].map((span) => {
    const { color, backgroundColor } = getComputedStyle(span)
    const ratio = luminance(color) / luminance(getComputedStyle(log).backgroundColor, backgroundColor)
    return Math.max(ratio, 1 / ratio)
  })
  return Math.min(...contrasts)
}

test('colours are readable in both themes, and bars are redrawn', async ({ lab, page }) => {
  const machine = await lab.node('one')
  const swatches = (count, codes) =>
    Array.from({ length: count }, (_, n) => `\x1b[${codes(n)}m${n} \x1b[0m`).join('')
  const lines = [
    '\x1b]0;title\x07\x1b[1;31m错误\x1b[0m <b>plain</b> \x1b[38;2;255;128;0morange\x1b[0m',
    swatches(256, (n) => `38;5;${n}`),
    swatches(64, (n) => `${30 + (n % 8)};${40 + (n >> 3)}`),
    '\r训练 10%|█   |\n\rbatch 1/9\x1b[A',
  ]
  machine.write('first', lines.join('\n'))
  machine.write('second', '\r训练 99%|████|\n\rbatch 9/9\x1b[A')
  await submitFromForm(page, { Command: `cat ~/first; ${gate('go')}; cat ~/second` })
  const log = page.getByRole('log')
  await expect(log).toContainText(/^错误 <b>plain<\/b> orange[^]*训练 10%\|█ +\|\sbatch 1\/9\s*$/)
  machine.write('go', '')
  await expect(log).toContainText(/63\s+训练 99%\|████\|\sbatch 9\/9\s*$/)
  await expect(rowOf(page, '错误')).toHaveCSS('font-weight', '700')

  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    await picture(page, `log-colours-${colorScheme}`)
    const colours = await log
      .locator('span')
      .evaluateAll((all) => all.map((span) => getComputedStyle(span).color))
    expect(new Set(colours).size).toBeGreaterThan(150)
    expect(await log.evaluate(leastContrast)).toBeGreaterThan(4.5)
  }
})

test('scrolling up stops following, and the toggle starts it again', async ({ lab, page }) => {
  const machine = await lab.node('one')
  await submitFromForm(page, { Command: `seq 300; ${gate('a')}; echo more; ${gate('b')}; seq 1000 900000` })
  await expect(rowOf(page, '300')).toBeInViewport()
  machine.write('a', '')
  await expect(rowOf(page, 'more')).toBeInViewport()

  await page.getByRole('log').hover()
  await page.mouse.wheel(0, -100_000)
  await expect(field(page, 'Follow')).not.toBeChecked()
  machine.write('b', '')
  await expect(headerState(page)).toHaveText('Succeeded')
  await expect(rowOf(page, '1')).toBeInViewport()
  await field(page, 'Follow').check()
  await expect(rowOf(page, '900000')).toBeInViewport()
})

test('a page that shifts around the log does not stop the following', async ({ lab, page }) => {
  const machine = await lab.node('one')
  await submitFromForm(page, { Command: `seq 300; ${gate('go')}; echo the end` })
  await expect(rowOf(page, '300')).toBeInViewport()
  await page.getByRole('log').evaluate((view) => {
    for (const height of ['2000px', '']) {
      view.style.minHeight = height
      view.getBoundingClientRect()
    }
  })
  machine.write('go', '')
  await expect(rowOf(page, 'the end')).toBeInViewport()
})

test('a long log is scrolled through in a bounded page, and searched whole', async ({ lab, page }) => {
  await lab.node('one')
  await submitFromForm(page, {
    Command: `seq 500000; echo 第一个 Needle; seq 500001 1000000; printf 'NEEDLE 1%%\\rdone\\n'; seq 1000001 2000000`,
  })
  const log = page.getByRole('log')
  await expect(rowOf(page, '2000000')).toBeInViewport()
  await expect(headerState(page)).toHaveText('Succeeded')
  await field(page, 'Follow').uncheck()

  for (let step = 0; step < 10; step++) {
    const [first] = await numbersIn(log)
    await log.evaluate((view) => view.scrollTo(0, 0))
    await expect.poll(async () => (await numbersIn(log))[0]).toBeLessThan(first)
    await expect(rowOf(page, String(first + 1))).toBeInViewport()
  }
  const numbers = await numbersIn(log)
  expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index))
  expect(numbers.length).toBeLessThan(2500)
  await log.evaluate((view) => view.scrollTo(0, view.scrollHeight))
  await expect.poll(async () => (await numbersIn(log)).at(-1)).toBeGreaterThan(numbers.at(-1))

  await button(page, 'Start of the log').click()
  await expect(rowOf(page, '1')).toBeInViewport()
  await button(page, 'Later').click()
  await expect(rowOf(page, '1')).not.toBeInViewport()
  await button(page, 'Earlier').click()
  await expect(rowOf(page, '1')).toBeInViewport()

  const search = page.getByRole('search')
  async function finds(key, match, around) {
    await page.keyboard.press(key)
    await expect(log.locator('mark')).toHaveText(match)
    await expect(search).toHaveAttribute('aria-busy', 'false')
    await expect(log.locator('mark')).toBeInViewport()
    await expect(log).toContainText(around)
  }
  await page.keyboard.press('Control+f')
  await page.keyboard.type('needle')
  await finds('Enter', 'Needle', '500000 第一个 Needle 500001')
  await finds('Enter', 'NEEDLE', '1000000 NEEDLE 1% 1000001')
  await finds('Enter', 'Needle', '第一个')
  await expect(search).toContainText('Continued from the start')
  await picture(page, 'log-search')
  await finds('Shift+Enter', 'NEEDLE', '1000000')
  await field(page, 'Search the log').fill('absent')
  await button(page, 'Next match').click()
  await expect(search).toContainText('No match')
  await button(page, 'End of the log').click()
  await expect(rowOf(page, '2000000')).toBeInViewport()
})

test('one enormous line that lost its middle is shown in part', async ({ lab, page }) => {
  await lab.node('one')
  await lab.json('queue', 'set', 'default', '--log-size', '4M')
  await submitFromForm(page, { Command: `yes 很长的一行 | head -n 2000000 | tr -d '\\n'; echo the end` })
  const log = page.getByRole('log')
  await expect(log).toContainText('一行the end')
  await expect(headerState(page)).toHaveText('Succeeded')
  expect(await log.textContent()).toMatch(/^[很长的一行]{1000,250000}the end\n$/)
  await field(page, 'Search the log').fill('行THE')
  await button(page, 'Next match').click()
  await expect(log.locator('mark')).toHaveText('行the')
  await expect(log.locator('mark')).toBeInViewport()
  await picture(page, 'log-one-line')
})
