package week3;

import java.io.*;
import java.util.*;

public class Packaged {
    static char[] board;
    static int hole;

    // 벽이나 구멍, 다른 구슬을 만날 때까지 굴린다.
    static int roll(int at, int step, int other) {
        while (at != hole && board[at + step] != '#' && (at + step != other || other == hole)) at += step;
        return at;
    }

    public static void main(String[] args) throws IOException {
        System.setIn(new FileInputStream("res/input.txt"));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] sizes = in.readLine().split(" ");
        int rows = Integer.parseInt(sizes[0]), width = Integer.parseInt(sizes[1]);
        StringBuilder cells = new StringBuilder();
        while (rows-- > 0) cells.append(in.readLine());
        board = cells.toString().toCharArray();
        hole = cells.indexOf("O");

        Set<Integer> positions = Set.of(cells.indexOf("R") * 100 + cells.indexOf("B"));
        for (int tilts = 1; tilts <= 10; tilts++) {
            Set<Integer> next = new HashSet<>();
            for (int position : positions) {
                for (int step : new int[] {-1, 1, -width, width}) {
                    int red = roll(position / 100, step, position % 100);
                    int blue = roll(position % 100, step, red);
                    red = roll(red, step, blue);
                    if (blue == hole) continue;
                    if (red == hole) {
                        System.out.println(tilts);
                        return;
                    }
                    next.add(red * 100 + blue);
                }
            }
            positions = next;
        }
        System.out.println(-1);
    }
}
