## Carries a live link's packets to the workbench and back.

const Versions = preload("../core/versions.gd")

## Why the workbench cannot be reached, or "".
var error: String = ""

var _link
var _socket = PacketPeerUDP.new()


func _init(link, host: String, port: int) -> void:
	_link = link
	var address = IP.resolve_hostname(host.strip_edges(), IP.TYPE_IPV4)
	# A connected socket takes answers from that address alone.
	if address == "" or _socket.connect_to_host(address, port) != OK:
		error = 'The live link cannot send to "%s" on port %d. Check its host.' % [host, port]
	else:
		Versions.listen(link, "packet_ready", self, "_send")


## Gives the link every answer that has arrived.
func receive() -> void:
	for _n in _socket.get_available_packet_count():
		_link.receive(_socket.get_packet())


func _send(packet) -> void:
	_socket.put_packet(packet)
