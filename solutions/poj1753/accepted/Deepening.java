// Iterative deepening: every set of no moves, then of one move, and so on up to all 16.
import java.io.IOException;

public class Deepening {
    static int turnedBy(int cell) {
        int piece = 1 << cell;
        return (piece | piece << 4 | piece >> 4 | (piece & 0x7777) << 1 | (piece & 0xeeee) >> 1) & 0xffff;
    }

    static boolean solves(int board, int firstCell, int moves) {
        if (moves == 0) return board == 0 || board == 0xffff;
        for (int cell = firstCell; cell + moves <= 16; cell++) {
            if (solves(board ^ turnedBy(cell), cell + 1, moves - 1)) return true;
        }
        return false;
    }

    public static void main(String[] arguments) throws IOException {
        int board = 0;
        for (int piece = System.in.read(); piece != -1; piece = System.in.read()) {
            if (piece == 'b' || piece == 'w') board = board << 1 | (piece == 'b' ? 1 : 0);
        }
        for (int moves = 0; moves <= 16; moves++) {
            if (solves(board, 0, moves)) {
                System.out.println(moves);
                return;
            }
        }
        System.out.println("Impossible");
    }
}
