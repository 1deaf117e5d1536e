using System;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace BodyLanguage
{
    /// <summary>Carries a live link's packets over UDP. None of its calls waits.</summary>
    internal sealed class UdpConnection
    {
        const int MostPacketsInFrame = 1024;

        readonly byte[] packet = new byte[65536];
        readonly string host;
        readonly int port;
        readonly Action<string> reportProblem;
        Task<IPAddress[]> lookUp;
        Socket socket;

        public UdpConnection(string host, int port, Action<string> reportProblem)
        {
            this.host = host;
            this.port = port;
            this.reportProblem = reportProblem;
            lookUp = Task.Run(() => Dns.GetHostAddresses(host));
        }

        /// <summary>Send a packet. It is lost without an error if nobody is listening.</summary>
        public void Send(byte[] bytes, int length) =>
            socket?.Send(bytes, 0, length, SocketFlags.None, out SocketError _);

        /// <summary>Give the link the packets that have arrived.</summary>
        public void Deliver(LiveLink link)
        {
            if (lookUp != null && lookUp.IsCompleted) Connect();
            for (int n = 0; socket != null && n < MostPacketsInFrame; n++)
            {
                int length = socket.Receive(
                    packet, 0, packet.Length, SocketFlags.None, out SocketError error);
                // A closed port is reported as an error here, after which the socket works again.
                if (error != SocketError.Success) return;
                link.Receive(packet, length);
            }
        }

        public void Close()
        {
            socket?.Close();
            socket = null;
            lookUp = null;
        }

        void Connect()
        {
            try
            {
                IPAddress[] found = lookUp.GetAwaiter().GetResult();
                IPAddress address =
                    Array.Find(found, one => one.AddressFamily == AddressFamily.InterNetwork)
                    ?? throw new ArgumentException("The host has no IPv4 address.");
                lookUp = null;
                socket = new Socket(address.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                // A connected socket takes packets from the workbench alone.
                socket.Connect(address, port);
                socket.Blocking = false;
            }
            catch (Exception error) when (error is SocketException || error is ArgumentException)
            {
                Close();
                reportProblem($"The live link cannot reach {host} on port {port}. {error.Message}");
            }
        }
    }
}
