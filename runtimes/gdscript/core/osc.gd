## Encodes and decodes the little of Open Sound Control that the live link needs.
##
## A message is an array of its address and its values, which are texts and floats.

const Versions = preload("versions.gd")

const BUNDLE = "#bundle"
const BUNDLE_HEADER_BYTES = 16
const DEEPEST_BUNDLE = 8


## Returns the bytes of a bundle. A number in the place of a message's second value is a time,
## and is written in 64 bits.
static func encode_bundle(messages: Array):
	var bundle = _new_buffer()
	_put_text(bundle, BUNDLE)
	bundle.put_64(1)
	for message in messages:
		var tags = ","
		var data = _new_buffer()
		for n in range(1, message.size()):
			if message[n] is String:
				tags += "s"
				_put_text(data, message[n])
			elif n == 2:
				tags += "d"
				data.put_double(message[n])
			else:
				tags += "f"
				data.put_float(message[n])
		var start = _new_buffer()
		_put_text(start, message[0])
		_put_text(start, tags)
		bundle.put_32(start.get_size() + data.get_size())
		bundle.put_data(start.data_array)
		bundle.put_data(data.data_array)
	return bundle.data_array


## Returns the messages in the bytes of a message or a bundle, without any that cannot be read.
static func decode_packet(packet) -> Array:
	var buffer = _new_buffer()
	buffer.data_array = packet
	return _decode(buffer, 0, packet.size(), 0)


static func _decode(buffer: StreamPeerBuffer, start: int, end: int, depth: int) -> Array:
	buffer.seek(start)
	var address = _get_text(buffer, end)
	if address == null or depth > DEEPEST_BUNDLE:
		return []
	if address != BUNDLE:
		var values = _get_values(buffer, end)
		return [] if values == null else [[address] + values]
	var messages = []
	var place = start + BUNDLE_HEADER_BYTES
	while place + 4 <= end:
		buffer.seek(place)
		var size = buffer.get_32()
		if size < 0 or place + 4 + size > end:
			break
		messages += _decode(buffer, place + 4, place + 4 + size, depth + 1)
		place += 4 + size
	return messages


# Returns the values that follow an address, or null if one is cut short or is not finite.
static func _get_values(buffer: StreamPeerBuffer, end: int):
	var tags = _get_text(buffer, end)
	if tags == null:
		return null
	var values = []
	for tag in tags.substr(1):
		var left = end - buffer.get_position()
		var value = null
		if tag == "s":
			value = _get_text(buffer, end)
		elif tag == "d" and left >= 8:
			value = buffer.get_double()
		elif tag == "f" and left >= 4:
			value = buffer.get_float()
		elif tag == "i" and left >= 4:
			value = float(buffer.get_32())
		if value == null or (value is float and not abs(value) < INF):
			return null
		values.append(value)
	return values


# Returns the next text, or null if it is cut short.
static func _get_text(buffer: StreamPeerBuffer, end: int):
	var start = buffer.get_position()
	var length = 0
	while start + length < end and buffer.get_u8() != 0:
		length += 1
	var next = start + length + 4 - length % 4
	if next > end:
		return null
	buffer.seek(start)
	var text = buffer.get_utf8_string(length) if length > 0 else ""
	buffer.seek(next)
	return text


static func _put_text(buffer: StreamPeerBuffer, text: String) -> void:
	var bytes = Versions.utf8(text)
	buffer.put_data(bytes)
	for _n in 4 - bytes.size() % 4:
		buffer.put_u8(0)


static func _new_buffer() -> StreamPeerBuffer:
	var buffer = StreamPeerBuffer.new()
	buffer.big_endian = true
	return buffer
