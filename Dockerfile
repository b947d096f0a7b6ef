FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/folkmark && /opt/folkmark/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/folkmark /opt/folkmark
RUN useradd --uid 1000 folkmark && install -d -m 700 -o folkmark /data
ENV PATH=/opt/folkmark/bin:$PATH FOLKMARK_DATA_DIR=/data
USER folkmark
WORKDIR /data
VOLUME /data
EXPOSE 8420
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/health')"]
ENTRYPOINT ["folkmark"]
CMD ["serve", "--host", "0.0.0.0"]
