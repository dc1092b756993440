import java.sql.*;
import java.util.ArrayList;

/** Does what a database tool does, through the JDBC URL in its argument, and prints what it finds. */
public class Browse {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      DatabaseMetaData database = connection.getMetaData();
      System.out.println(database.getDatabaseProductVersion());
      print(database.getCatalogs(), 1);
      print(database.getSchemas(null, "def%"), 1, 2);
      print(database.getTables(null, "default", "%", null), 1, 2, 3, 4);
      print(database.getColumns(null, "default", "orders", "%"), 4, 6);
      print(statement.executeQuery("SELECT * FROM orders WHERE id > 0 ORDER BY id"), 1, 2, 3, 4);
      statement.executeUpdate("INSERT INTO orders (id) VALUES (7)");
      print(statement.executeQuery("SELECT count(*) FROM orders"), 1);
      try {
        statement.executeQuery("SELECT * FROM missing");
      } catch (Exception failure) {
        System.out.println(failure.getMessage().split(" ")[0]);
      }
    }
  }

  static void print(ResultSet rows, int... columns) throws SQLException {
    try (rows) {
      while (rows.next()) {
        ArrayList<String> values = new ArrayList<>();
        for (int column : columns) {
          values.add(String.valueOf(rows.getObject(column)));
        }
        System.out.println(String.join(" ", values));
      }
    }
  }
}
