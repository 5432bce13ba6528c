/** Colours are "#rrggbb", and missing where the theme's own apply. */
export interface Style {
  ink?: string
  paper?: string
  bold?: boolean
  dim?: boolean
  italic?: boolean
  underline?: boolean
  inverse?: boolean
}

export const PLAIN: Style = {}

const BASIC = [
  ...['#000000', '#cd3131', '#0da84a', '#c9a800', '#2472e8', '#bc3fbc', '#11a8cd', '#c0c0c0'],
  ...['#767676', '#f14c4c', '#23d16b', '#f5e043', '#5c9eff', '#e070e0', '#29d0e8', '#ffffff'],
]

const SWITCHES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { ink: undefined },
  49: { paper: undefined },
}

const hex = (levels: number[]): string =>
  `#${[0, 1, 2].map((at) => (Math.min(255, levels[at] || 0) + 256).toString(16).slice(1)).join('')}`

/** xterm's 256 colours: the basic 16, a cube of 6 × 6 × 6, and 24 greys. */
function numbered(index: number): string | undefined {
  if (index < 16 || index > 255) return BASIC[index]
  if (index >= 232) return hex(Array<number>(3).fill(8 + (index - 232) * 10))
  const steps = [36, 6, 1].map((size) => Math.floor((index - 16) / size) % 6)
  return hex(steps.map((step) => (step === 0 ? 0 : 55 + step * 40)))
}

/** Takes "5, INDEX" or "2, RED, GREEN, BLUE" off the front of `codes`. */
function takeColour(codes: number[]): string | undefined {
  return codes.shift() === 2 ? hex(codes.splice(0, 3)) : numbered(codes.shift() ?? 0)
}

/** The style after the escape `ESC [ parameters m`. */
export function restyle(style: Style, parameters: string): Style {
  // The form with colons may name a colour space, and spells "no underline" as 4:0.
  const codes = parameters
    .replace(/([345]8:2):\d*(:\d+:\d+:\d+)/g, '$1$2')
    .replace(/(?<=^|;)4:(\d)/g, (_, kind) => (kind === '0' ? '24' : '4'))
    .split(/[;:]/)
    .map(Number)
  let next = { ...style }
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, units] = [Math.floor(code / 10), code % 10]
    if (code === 0) next = {}
    else if (code === 38) next.ink = takeColour(codes)
    else if (code === 48) next.paper = takeColour(codes)
    else if (code === 58) takeColour(codes)
    else if (units < 8 && (tens === 3 || tens === 9)) next.ink = BASIC[units + (tens === 9 ? 8 : 0)]
    else if (units < 8 && (tens === 4 || tens === 10)) next.paper = BASIC[units + (tens === 10 ? 8 : 0)]
    else Object.assign(next, SWITCHES[code])
  }
  return Object.values(next).some(Boolean) ? next : PLAIN
}
