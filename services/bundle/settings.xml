<?xml version="1.0" encoding="UTF-8"?>
<!-- Used only when a Maven mirror is set. -->
<settings>
  <mirrors>
    <mirror>
      <id>mirror</id>
      <mirrorOf>*</mirrorOf>
      <url>${env.MAVEN_MIRROR}</url>
    </mirror>
  </mirrors>
</settings>
