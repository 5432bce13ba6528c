import type { UseSums } from '../model/use'
import type { Connection } from './connection'
import { REPORT_COLUMNS } from './use-columns'

/** Use is summed for each day and again for each block of days, so a year's report reads a seventh of the rows. */
const BLOCK_DAYS = 16

export interface ShareUse {
  member: string
  queue: string
  sums: UseSums
}

const ADD = `INSERT INTO periodUse (days, firstDay, holder, ${REPORT_COLUMNS.names})
  VALUES (?, ?, ?, ${REPORT_COLUMNS.placeholders}) ON CONFLICT DO UPDATE SET ${REPORT_COLUMNS.additions}`

const BETWEEN = `SELECT * FROM holders JOIN (
    SELECT holder AS id, ${REPORT_COLUMNS.totals} FROM (
      SELECT * FROM periodUse WHERE days = 1 AND firstDay >= :from AND firstDay < :blocksStart
      UNION ALL SELECT * FROM periodUse WHERE days = ${BLOCK_DAYS} AND firstDay >= :blocksStart AND firstDay < :blocksEnd
      UNION ALL SELECT * FROM periodUse WHERE days = 1 AND firstDay >= :blocksEnd AND firstDay < :end
    ) GROUP BY holder
  ) USING (id)`

const blockOf = (day: number): number => Math.floor(day / BLOCK_DAYS) * BLOCK_DAYS

/** What each member has booked and used in each queue, by day. */
export class ReportTable {
  private readonly holders = new Map<string, number>()

  constructor(private readonly connection: Connection) {}

  add(day: number, { member, queue, sums }: ShareUse): void {
    const [holder, values] = [this.holderOf(member, queue), REPORT_COLUMNS.valuesOf(sums)]
    this.connection.write(ADD, 1, day, holder, values)
    this.connection.write(ADD, BLOCK_DAYS, blockOf(day), holder, values)
  }

  /** Both days count. Two removed members of one name each have their own row. */
  between(from: number, to: number): ShareUse[] {
    const end = to + 1
    const blocksStart = Math.min(end, blockOf(from + BLOCK_DAYS - 1))
    const blocksEnd = Math.max(blocksStart, blockOf(end))
    return this.connection
      .all<{ member: string; queue: string }>(BETWEEN, { from, blocksStart, blocksEnd, end })
      .map((row) => ({ member: row.member, queue: row.queue, sums: REPORT_COLUMNS.sumsOf(row) }))
  }

  renameMember(from: string, to: string): void {
    this.connection.write('UPDATE holders SET member = ? WHERE member = ?', to, from)
    this.holders.clear()
  }

  private holderOf(member: string, queue: string): number {
    const key = `${member}\n${queue}`
    const find = 'SELECT id FROM holders WHERE member = ? AND queue = ?'
    const insert = 'INSERT INTO holders (member, queue) VALUES (?, ?)'
    const id =
      this.holders.get(key) ??
      this.connection.all<{ id: number }>(find, member, queue)[0]?.id ??
      Number(this.connection.write(insert, member, queue).lastInsertRowid)
    this.holders.set(key, id)
    return id
  }
}
