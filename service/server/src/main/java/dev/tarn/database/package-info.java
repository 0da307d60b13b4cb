/** The embedded Postgres, long statements, and what happens while Postgres is away. */
package dev.tarn.database;
