// Encodes and decodes the little of Open Sound Control that the live link needs.

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const BUNDLE = "#bundle";
const BUNDLE_HEADER_BYTES = 16;

/** @typedef {[address: string, ...values: (string | number)[]]} OscMessage */

/**
 * @param {OscMessage[]} messages A number in the place of the second value is a time, and is
 *   written in 64 bits.
 * @returns {Uint8Array<ArrayBuffer>} A bundle of the messages.
 */
export function encodeBundle(messages) {
  const bytes = [...padded(BUNDLE), 0, 0, 0, 0, 0, 0, 0, 1];
  for (const [address, ...values] of messages) {
    const tags = values.map((value, n) => (typeof value === "string" ? "s" : n === 1 ? "d" : "f"));
    const data = values.flatMap((x, n) =>
      typeof x === "string" ? padded(x) : numberBytes(tags[n], x),
    );
    const message = [...padded(address), ...padded(`,${tags.join("")}`), ...data];
    bytes.push(...numberBytes("i", message.length), ...message);
  }
  return Uint8Array.from(bytes);
}

/**
 * @param {Uint8Array} packet A message or a bundle.
 * @returns {OscMessage[]} Its messages, without any that cannot be read.
 */
export function decodePacket(packet) {
  const view = new DataView(packet.buffer, packet.byteOffset, packet.byteLength);
  let place = 0;
  const readText = () => {
    const end = packet.indexOf(0, place);
    const text = decoder.decode(packet.subarray(place, end));
    place = end < 0 ? Infinity : end + 4 - (end % 4);
    return text;
  };
  const address = readText();
  if (address === BUNDLE) {
    const messages = [];
    for (place = BUNDLE_HEADER_BYTES; place + 4 <= packet.length;) {
      const end = place + 4 + view.getUint32(place);
      messages.push(...decodePacket(packet.subarray(place + 4, end)));
      place = end;
    }
    return messages;
  }
  /** @type {OscMessage} */
  const message = [address];
  for (const tag of readText().slice(1)) {
    const size = tag === "d" ? 8 : 4;
    if (!"sdfi".includes(tag) || place + size > packet.length) return [];
    if (tag === "s") {
      message.push(readText());
      continue;
    }
    if (tag === "d") message.push(view.getFloat64(place));
    else message.push(tag === "f" ? view.getFloat32(place) : view.getInt32(place));
    place += size;
  }
  return place <= packet.length ? [message] : [];
}

/** @param {string} text */
function padded(text) {
  const bytes = [...encoder.encode(text)];
  return [...bytes, ...new Array(4 - (bytes.length % 4)).fill(0)];
}

/**
 * @param {string} tag
 * @param {number} number
 */
function numberBytes(tag, number) {
  const view = new DataView(new ArrayBuffer(tag === "d" ? 8 : 4));
  if (tag === "d") view.setFloat64(0, number);
  else if (tag === "f") view.setFloat32(0, number);
  else view.setInt32(0, number);
  return [...new Uint8Array(view.buffer)];
}
