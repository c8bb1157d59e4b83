import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;

/** A CSE 132 player on Java's own streams. It sweeps the board, one column too far. Usage: Player HOST PORT */
public class Player {
    private static final String GREETING = "caf\u00e9 \u0000 \ud83d\udea2";

    public static void main(String[] args) throws IOException {
        try (Socket socket = new Socket(args[0], Integer.parseInt(args[1]))) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeUTF("java");
            out.writeUTF("xyzzy");
            out.writeByte(1);
            in.readUTF();
            int me = in.readByte();

            expect("config", in.readUTF());
            in.readShort();
            int columns = in.readShort();
            int ships = in.readByte();
            in.skipBytes(ships);
            for (int ship = 0; ship < ships; ship++) {
                out.writeByte(0);
                out.writeShort(ship);
                out.writeShort(0);
            }
            expect("ok", in.readUTF());
            System.out.println("placed as player " + me);
            play(in, out, me, columns + 1);
        }
    }

    private static void play(DataInputStream in, DataOutputStream out, int me, int width) throws IOException {
        for (int shots = 0; ; ) {
            String tag = in.readUTF();
            if (tag.equals("broadcast")) {
                String from = in.readUTF();
                System.out.println(from + (in.readUTF().equals(GREETING) ? " greets" : " chats"));
            } else if (tag.equals("PlayerTurn")) {
                if (in.readByte() != me) continue;
                if (shots == 0) {
                    out.writeUTF("message");
                    out.writeUTF(GREETING);
                }
                out.writeUTF("move");
                out.writeShort(shots / width);
                out.writeShort(shots++ % width);
            } else {
                expect("PlayerFires", tag);
                String shot = in.readByte() + " " + in.readShort() + " " + in.readShort() + " " + in.readUTF() + " " + in.readUTF();
                System.out.println(shot);
                if (in.readUTF().equals("win")) return;
            }
        }
    }

    private static void expect(String wanted, String got) throws IOException {
        if (!wanted.equals(got)) throw new IOException("wanted " + wanted + ", got " + got);
    }
}
