/** The window keeps this much of a log's end. */
export const KEPT_CHARACTERS = 256 * 1024

// eslint-disable-next-line no-control-regex -- these are a terminal's colour and cursor codes
const ESCAPES = /\u001b\[[0-?]*[ -/]*[@-~]/g

/** A carriage return starts its line afresh, as a progress bar intends. One at the very end has yet to take effect. */
function redraw(line: string): string {
  const parts = line.split('\r')
  const visible = parts.findLast((part) => part.replace(ESCAPES, '') !== '') ?? ''
  return line.endsWith('\r') ? `${visible}\r` : visible
}

/** A log's bytes as text. Chunks may end anywhere, even inside a character. */
export class LogText {
  trimmed = false
  private text = ''
  private readonly decoder = new TextDecoder()

  append(bytes: Uint8Array): void {
    const lastLine = this.text.lastIndexOf('\n') + 1
    const fresh = this.text.slice(lastLine) + this.decoder.decode(bytes, { stream: true })
    this.text = this.text.slice(0, lastLine) + fresh.split('\n').map(redraw).join('\n')
    if (this.text.length <= KEPT_CHARACTERS) return
    this.text = this.text.slice(-KEPT_CHARACTERS)
    this.trimmed = true
  }

  toString(): string {
    return this.text.replace(ESCAPES, '').replaceAll('\r', '')
  }
}
