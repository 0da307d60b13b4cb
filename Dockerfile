FROM eclipse-temurin:17-jdk AS build
WORKDIR /src
COPY . .
RUN ./mvnw --batch-mode --quiet -Dquick -Dmaven.test.skip package --projects service/dist --also-make

# The same image runs the service, the command line, and a Spark master or worker.
FROM eclipse-temurin:17-jre
RUN useradd --system --uid 10001 --home-dir /var/lib/tarn --create-home tarn \
    && install -d -o tarn /data
COPY --from=build /src/service/dist/target/tarn /opt/tarn
ENV PATH=/opt/tarn/bin:/opt/tarn/spark/bin:$PATH \
    TARN_HOME=/var/lib/tarn \
    SERVER_ADDRESS=0.0.0.0
USER 10001
WORKDIR /var/lib/tarn
VOLUME /var/lib/tarn
EXPOSE 8080
CMD ["tarn", "serve"]
