import uPlot from 'uplot'
import type { Chart, Look } from './charts'

export const PLOT_HEIGHT = 120
const DAY_SECONDS = 86_400
const LOOKS: Record<Look, { colour: string; dash: number[] }> = {
  filled: { colour: '--accent', dash: [] },
  dashed: { colour: '--text', dash: [6, 4] },
  dotted: { colour: '--warning', dash: [2, 2] },
}

const tickFormats = {
  time: new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }),
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' }),
  month: new Intl.DateTimeFormat(undefined, { month: 'short' }),
}

function timeTick(seconds: number, distance: number): string {
  const date = new Date(seconds * 1000)
  if (distance >= 28 * DAY_SECONDS) return tickFormats.month.format(date)
  return tickFormats[
    distance >= DAY_SECONDS || date.getHours() + date.getMinutes() === 0 ? 'day' : 'time'
  ].format(date)
}

/** A canvas knows neither variables nor `light-dark()`, so an element is asked what they come to. */
function themeColour(element: HTMLElement, variable: string): string {
  element.style.color = `var(${variable})`
  return getComputedStyle(element).color
}

/** A point between two gaps has no line, and would not be seen without a dot. */
function lonePoints({ data }: uPlot, series: number): number[] {
  const values = Array.from(data[series] ?? [])
  const isKnown = (index: number) => typeof values[index] === 'number'
  return [...values.keys()].filter((index) => isKnown(index) && !isKnown(index - 1) && !isKnown(index + 1))
}

export function plotOptions(
  { unit, lines }: Chart,
  element: HTMLElement,
  onHover: (index: number | null) => void,
): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: themeColour(element, '--muted'),
    font: '11px system-ui, sans-serif',
    grid: { stroke: themeColour(element, '--line'), width: 1 },
    ticks: { show: false },
  }
  return {
    width: element.clientWidth,
    height: PLOT_HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? null)] },
    scales: {
      // Left to itself, uPlot gives a single point an axis of years.
      x: { range: ({ data }, from, to) => (data[0].length === 1 ? [from - 60, from + 60] : [from, to]) },
      y: { range: (_, _least, most) => [0, Math.max(unit.least, most * 1.05)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 64,
        // No point is finer than a minute, so neither is a tick.
        incrs: [
          60,
          120,
          300,
          600,
          900,
          1800,
          ...[1, 2, 3, 6, 12].map((hours) => hours * 3600),
          ...[1, 2, 7, 30, 60, 90, 180].map((days) => days * DAY_SECONDS),
        ],
        values: (_, ticks, _axis, _space, distance) => ticks.map((tick) => timeTick(tick, distance)),
      },
      { ...axis, size: 66, space: 22, incrs: unit.steps, values: (_, ticks) => ticks.map(unit.format) },
    ],
    series: [
      {},
      ...lines.map(({ look }): uPlot.Series => {
        const stroke = themeColour(element, LOOKS[look].colour)
        return {
          stroke,
          width: 1.5,
          dash: LOOKS[look].dash.map((length) => length * uPlot.pxRatio),
          fill: look === 'filled' ? `color-mix(in srgb, ${stroke} 16%, transparent)` : undefined,
          points: { show: false, filter: lonePoints, size: 5, fill: stroke },
        }
      }),
    ],
  }
}
