<?xml version="1.0" encoding="UTF-8"?>
<pbcoreCollection xmlns="http://www.pbcore.org/PBCore/PBCoreNamespace.html" collectionSource="Teikei">
  <pbcoreDescriptionDocument>
    <pbcoreAssetDate dateType="broadcast">2024-03-31</pbcoreAssetDate>
    <pbcoreIdentifier source="Teikei">travel/travel01</pbcoreIdentifier>
    <pbcoreTitle titleType="Series">小さな旅</pbcoreTitle>
    <pbcoreTitle titleType="Program">城下町の朝</pbcoreTitle>
    <pbcoreSubject subjectType="person" source="Teikei bundled-person" annotation="score 1.00" startTime="01:01:32:14" endTime="01:01:42:17" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">上杉鷹山</pbcoreSubject>
    <pbcoreDescription descriptionType="Segment" segmentType="place" source="Teikei house" annotation="score 1.00" startTime="01:00:45:07" endTime="01:00:58:02" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">日向灘に臨む 宮崎県高鍋町。秋月家の城下町として開け 学問の盛んな土地柄で知られてきました</pbcoreDescription>
    <pbcoreDescription descriptionType="Segment" segmentType="place" source="Teikei house" annotation="score 0.85" startTime="01:01:02:09" endTime="01:01:17:10" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">町の西の丘には 高鍋城跡の石垣と堀が残されています。羽を広げた鶴に似た地形から 舞鶴城とも呼ばれました。今は 桜の名所です</pbcoreDescription>
    <pbcoreDescription descriptionType="Segment" segmentType="person" source="Teikei bundled-person" annotation="score 1.00" startTime="01:01:32:14" endTime="01:01:42:17" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">後の米沢藩9代藩主 上杉鷹山。倹約と産業の育成で藩を救った江戸時代屈指の名君です</pbcoreDescription>
    <pbcoreCoverage>
      <coverage source="Teikei house" annotation="score 1.00" startTime="01:00:45:07" endTime="01:00:58:02" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">宮崎県高鍋町</coverage>
      <coverageType>Spatial</coverageType>
    </pbcoreCoverage>
    <pbcoreCoverage>
      <coverage source="Teikei house" annotation="score 0.85" startTime="01:01:02:09" endTime="01:01:17:10" timeAnnotation="SMPTE timecode, 25 fps non-drop-frame">高鍋城跡</coverage>
      <coverageType>Spatial</coverageType>
    </pbcoreCoverage>
    <pbcoreInstantiation>
      <instantiationIdentifier source="Teikei">travel/travel01</instantiationIdentifier>
      <instantiationLocation>/srv/archive/captions/travel/travel01.mp4</instantiationLocation>
    </pbcoreInstantiation>
  </pbcoreDescriptionDocument>
</pbcoreCollection>
