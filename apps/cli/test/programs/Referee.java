// A CSE 132 server for one match. A test changes it by rewriting the constants.
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

public class Referee {
  /** "at once", "eventually" or "never". */
  static final String CHAT = "at once";
  /** With 0 it takes the port from its argument. */
  static final int PORT = 0;
  static final int SIZE = 15;
  static final int[] SHIPS = {3, 1, 5};
  static final List<Guest> guests = new CopyOnWriteArrayList<>();

  interface Writing {
    void to(DataOutputStream out) throws IOException;
  }

  static class Guest {
    DataInputStream in;
    DataOutputStream out;
    String name;
    final Map<Integer, Integer> afloat = new HashMap<>();
    final BlockingQueue<int[]> moves = new LinkedBlockingQueue<>();

    /** Reads up to the next move, and relays the chat before it. */
    int[] readMove() throws IOException {
      while (in.readUTF().equals("message")) {
        String text = in.readUTF();
        if (!CHAT.equals("never")) tellAll(out -> { out.writeUTF("broadcast"); out.writeUTF(name); out.writeUTF(text); });
      }
      return new int[] {in.readShort(), in.readShort()};
    }

    boolean place() throws IOException {
      boolean isLegal = true;
      for (int ship = 0; ship < SHIPS.length; ship++) {
        int down = in.readByte(), row = in.readShort(), col = in.readShort();
        for (int part = 0; part < SHIPS[ship]; part++, row += down, col += 1 - down)
          isLegal &= row < SIZE && col < SIZE && afloat.put(row * SIZE + col, ship) == null;
      }
      out.writeUTF(isLegal ? "ok" : "bye");
      out.flush();
      return isLegal;
    }
  }

  static synchronized void tellAll(Writing message) throws IOException {
    for (Guest guest : guests) {
      message.to(guest.out);
      guest.out.flush();
    }
  }

  public static void main(String[] args) throws Exception {
    ServerSocket door = new ServerSocket(PORT == 0 ? Integer.parseInt(args[0]) : PORT);
    List<Guest> players = new ArrayList<>();
    while (players.size() < 2) {
      Socket socket = door.accept();
      socket.setTcpNoDelay(true);
      Guest guest = new Guest();
      guest.in = new DataInputStream(socket.getInputStream());
      guest.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      guest.name = guest.in.readUTF();
      boolean isInvited = guest.in.readUTF().equals("xyzzy"), plays = guest.in.readByte() == 1;
      guest.out.writeUTF(isInvited ? "referee" : "bye");
      if (isInvited) guest.out.writeByte(plays ? players.size() + 1 : 0);
      if (isInvited && plays) {
        guest.out.writeUTF("config");
        guest.out.writeShort(SIZE);
        guest.out.writeShort(SIZE);
        guest.out.writeByte(SHIPS.length);
        for (int length : SHIPS) guest.out.writeByte(length);
      }
      guest.out.flush();
      if (!isInvited || (plays && !guest.place())) continue;
      guests.add(guest);
      if (plays) players.add(guest);
    }
    if (CHAT.equals("at once"))
      for (Guest guest : guests) Executors.newSingleThreadExecutor().submit(() -> {
        while (true) guest.moves.put(guest.readMove());
      });

    for (int turn = 0; ; turn = 1 - turn) {
      int number = turn + 1;
      tellAll(out -> { out.writeUTF("PlayerTurn"); out.writeByte(number); });
      int[] move = CHAT.equals("at once") ? players.get(turn).moves.take() : players.get(turn).readMove();
      Map<Integer, Integer> afloat = players.get(1 - turn).afloat;
      Integer ship = afloat.remove(move[0] * SIZE + move[1]);
      tellAll(out -> {
        out.writeUTF("PlayerFires");
        out.writeByte(number);
        out.writeShort(move[0]);
        out.writeShort(move[1]);
        out.writeUTF(ship == null ? "miss" : "hit");
        out.writeUTF(ship == null || afloat.containsValue(ship) ? "notsunk" : "sunk");
        out.writeUTF(afloat.isEmpty() ? "win" : "nowin");
      });
      if (afloat.isEmpty()) System.exit(0);
    }
  }
}
