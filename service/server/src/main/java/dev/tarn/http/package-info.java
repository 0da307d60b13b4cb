/** Takes requests off the network, so that a slow client holds no thread. */
package dev.tarn.http;
