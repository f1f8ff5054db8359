class Solution {
    public int solution(int[][] board) {
        Queue<int[]> todo = new ArrayDeque<>();
        return 0;
    }
}
