export interface UseErrors {
  badDate: { text: string }
  periodBackwards: { from: string; to: string }
}
