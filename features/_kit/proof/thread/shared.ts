/** Arrays in memory that both threads see, and that the garbage collector never has to walk or move. */

type Column = Uint8Array | Int32Array | Float64Array
type Maker<Made> = { new (buffer: SharedArrayBuffer): Made; BYTES_PER_ELEMENT: number }

/** A shared array of zeros. */
export function column<Made extends Column>(Kind: Maker<Made>, length: number): Made {
  return new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT))
}

/** The array itself if it is this long, or else a copy with room to spare. */
export function withRoom<Made extends Column>(array: Made, length: number): Made {
  if (length <= array.length) return array
  const larger = column(array.constructor as Maker<Made>, Math.max(length, 2 * array.length))
  larger.set(array)
  return larger
}

/** The same for a buffer. */
export function bufferWithRoom(buffer: Buffer, length: number): Buffer {
  if (length <= buffer.length) return buffer
  const larger = Buffer.from(new SharedArrayBuffer(Math.max(length, 2 * buffer.length)))
  buffer.copy(larger)
  return larger
}
