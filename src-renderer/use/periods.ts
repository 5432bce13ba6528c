import { firstOfMonth, firstOfYear } from '../../src-main/model/use-days'

/** The first and last day of each, from today. */
export const PERIODS: Record<string, (today: number) => [number, number]> = {
  thisMonth: (today) => [firstOfMonth(today), today],
  lastMonth: (today) => [firstOfMonth(firstOfMonth(today) - 1), firstOfMonth(today) - 1],
  week: (today) => [today - 6, today],
  thisYear: (today) => [firstOfYear(today), today],
  lastYear: (today) => [firstOfYear(firstOfYear(today) - 1), firstOfYear(today) - 1],
}
