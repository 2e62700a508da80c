FROM python:3.13-slim

WORKDIR /src
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY deploy deploy
COPY mib mib
COPY tracker tracker
COPY templates templates
COPY static static
RUN pip install --no-cache-dir --no-deps .

RUN useradd --uid 10001 --no-create-home mib && install --directory --owner mib --mode 700 /data
USER 10001
WORKDIR /data
ENV MIB_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["mib", "serve", "--port", "8000"]
