import { MAX_CARDS, type Card, type CardProcess, type CardReading, type GpuReading } from '../../model/gpu'
import { notice, type Notice, type NoticeCode } from '../../model/notices'
import { accountsIn, groupByFile, type Files } from './text'

// Names come last, because they may hold commas.
export const CARD_FIELDS =
  'uuid,index,memory.total,memory.used,utilization.gpu,compute_mode,mig.mode.current,name'
export const PROCESS_FIELDS = 'pid,gpu_uuid,used_memory,process_name'

/** The status that `timeout` gives a program that it had to kill. */
const KILLED = 137
/** Any other word in brackets, such as `[GPU requires reset]`, is a fault. */
const MERELY_UNKNOWN = /^\[?(N\/A|Not Supported|Not Found|Insufficient Permissions)]?$/
const LOST_CARD = /^Unable to determine the device handle/
const FAULTS: NoticeCode[] = ['cardFailed', 'cardMissing', 'gpuDriverFailed']
const WARNING = /^WARNING/i

/**
 * Programs that only draw are not listed as computing at all. These are listed because they use Vulkan or decode
 * video, as simulators also do, so only the name tells them apart.
 */
const DESKTOP_PROGRAM = new RegExp(
  `^(${[
    'X|Xorg|Xwayland|mutter.*|gnome-.+|gjs.*|nautilus|loupe|papers|ptyxis|kgx|snap-store|snapd-desktop-integration',
    'kwin.*|plasmashell|cosmic-.+|xdg-desktop-portal.*|Hyprland|sway',
    'chrome|chromium.*|firefox.*|msedge|brave|code|slack|[Dd]iscord|[Tt]elegram|spotify|teams.*|thunderbird|zoom|zed.*|ghostty|kitty',
    'nxnode.bin|rustdesk|anydesk|sunshine|dcvagent',
  ].join('|')})$`,
)
/** Past this, even a browser is computing. */
const MOST_DISPLAY_MIB = 2048

const cells = (line: string): string[] => line.split(',').map((cell) => cell.trim())
const amount = (cell = ''): number | null =>
  /^\d{1,8}(\.\d+)?$/.test(cell) ? Math.round(Number(cell)) : null

export function unknownCards(known: Card[], problem: Notice): GpuReading {
  const unknown = { usedMiB: null, busyPercent: null, exclusive: false, processes: [], problem }
  return { cards: known.map((card) => ({ ...card, ...unknown })), gpuProblem: problem }
}

function parseCard(line: string, known: Card[]): CardReading {
  const [uuid = '', index, total, used, busy, mode = '', mig, ...name] = cells(line)
  const before = known.find((card) => card.uuid === uuid)
  const model = name.join(', ').slice(0, 100)
  const percent = amount(busy)
  const partitioned = mig === 'Enabled'
  const fault = [total, used, busy, mode, mig, model].find(
    (cell = '') => /^\[|^ERR!/.test(cell) && !MERELY_UNKNOWN.test(cell),
  )
  const problems = [
    partitioned && notice('cardPartitioned', {}),
    fault !== undefined && notice('cardFailed', { detail: fault.slice(0, 200) }),
    mode === 'Prohibited' && notice('cardProhibited', {}),
    (amount(total) === null || amount(used) === null) && notice('cardUnknown', {}),
  ]
  return {
    ...{ uuid, index: amount(index) ?? before?.index ?? 0, partitioned },
    model: model.startsWith('[') ? (before?.model ?? 'NVIDIA GPU') : model,
    memoryMiB: amount(total) ?? before?.memoryMiB ?? 0,
    usedMiB: amount(used),
    busyPercent: percent !== null && percent <= 100 ? percent : null,
    exclusive: mode.startsWith('Exclusive'),
    processes: [],
    problem: problems.find((problem) => problem !== false) ?? null,
  }
}

function parseProcess(
  line: string,
  files: Files,
  accounts: Map<string, string>,
): { uuid: string; process: CardProcess } | undefined {
  const [pid = '', uuid = '', used, ...path] = cells(line)
  if (amount(pid) === null || !uuid.startsWith('GPU-')) return undefined
  const name = path.join(',').replace(/ -.*/, '').replace(/.*\//, '').slice(0, 60)
  const memoryMiB = amount(used)
  const [attemptId = null] = /\b\d{18}\b/.exec(files(`/proc/${pid}/limits`)[0] ?? '') ?? []
  const display = attemptId === null && DESKTOP_PROGRAM.test(name) && (memoryMiB ?? 0) < MOST_DISPLAY_MIB
  return {
    uuid,
    process: {
      pid: Number(pid),
      name,
      account: accounts.get(pid) ?? null,
      memoryMiB,
      attemptId,
      display,
    },
  }
}

/** Cuts the probe's output at its two "status N" lines. */
function sections(lines: string[], cuts = 2): { lines: string[]; status?: number }[] {
  const end = lines.findIndex((line) => /^status \d{1,3}$/.test(line))
  if (end < 0 || cuts === 0) return [{ lines }]
  const own = lines.slice(0, end).filter((line) => line.trim() && !WARNING.test(line))
  return [
    { lines: own, status: Number(lines[end]?.split(' ')[1]) },
    ...sections(lines.slice(end + 1), cuts - 1),
  ]
}

/** Parses what the agent's probe printed. `known` are the cards that the node had when it last answered properly. */
export function parseCards(output: string[], known: Card[]): GpuReading {
  if (output.length === 0)
    return known.length > 0 ? unknownCards(known, notice('gpuToolGone', {})) : { cards: [], gpuProblem: null }
  const [listed, running, details] = sections(output)
  if (!listed || !running || listed.status === KILLED || running.status === KILLED)
    return unknownCards(known, notice('gpusNotAnswering', {}))

  const isCard = (line: string) => /^GPU-[\w-]{1,60},/.test(line)
  const byUuid = new Map(listed.lines.filter(isCard).map((line) => [cells(line)[0], line]))
  const cards = [...byUuid.values()].slice(0, MAX_CARDS).map((line) => parseCard(line, known))
  const complaints = listed.lines.filter((line) => !isCard(line))
  const failure = (lines: string[], status?: number) =>
    notice('gpuDriverFailed', { detail: lines.join(' ').slice(0, 200) || `exit code ${status}` })
  // Many machines without a card have the tool, and it complains there.
  if (
    cards.length + known.length === 0 &&
    /No devices were found|couldn't communicate/.test(complaints.join())
  )
    return { cards: [], gpuProblem: null }
  if (cards.length === 0) return unknownCards(known, failure(complaints, listed.status))

  const unread: string[] = []
  const [files, accounts] = [groupByFile(details?.lines ?? []), accountsIn(details?.lines ?? [])]
  for (const line of running.lines) {
    const found = parseProcess(line, files, accounts)
    const card = cards.find(({ uuid }) => line.includes(uuid))
    if (found) card?.processes.push(found.process)
    else if (card) card.problem ??= notice('cardUnknown', {})
    else if (!LOST_CARD.test(line) && !/^No running/.test(line)) unread.push(line)
  }
  // Without a whole list of processes, no card is known to be free.
  if (unread.length > 0 || (running.status !== 0 && !running.lines.some((line) => LOST_CARD.test(line))))
    for (const card of cards) card.problem ??= failure(unread, running.status)

  const trouble =
    complaints.length > 0 ? notice('cardFailed', { detail: complaints.join(' ').slice(0, 200) }) : null
  const missing = known
    .filter(({ uuid }) => !cards.some((card) => card.uuid === uuid))
    .slice(0, MAX_CARDS - cards.length)
  const all = [...cards, ...unknownCards(missing, trouble ?? notice('cardMissing', {})).cards].sort(
    (a, b) => a.index - b.index,
  )
  const fault = all.find(({ problem }) => problem && FAULTS.includes(problem.code))
  return { cards: all, gpuProblem: trouble ?? fault?.problem ?? null }
}
